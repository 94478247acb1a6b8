Freshet comes with these libraries, each under the licences that are named with it.
Their sources are on Maven Central, and any notices of their own inside their jars. The jars in lib/ are
unchanged and can be replaced, but for DuckDB's, whose native libraries lie beside it.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.name} (${library.groupId}:${library.artifactId}:${library.version})
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as licence>
  ${licence.name!}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
