@echo off
rem Runs Freshet from the directory above this one.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"

rem The property is missing if java does not start.
set version=0
for /f "tokens=2 delims== " %%v in ('call "%java%" -XshowSettings:properties -version 2^>^&1 ^| findstr /c:"java.specification.version"') do set version=%%v
if not %version% geq 25 (
  echo Cannot run Freshet: "%java%" is missing or too old; install Java 25 or newer, or point JAVA_HOME at it. 1>&2
  exit /b 1
)

"%java%" "@%~dp0..\lib\jvm.options" %FRESHET_JAVA_OPTS% -jar "%~dp0..\freshet.jar" %*
exit /b %errorlevel%
