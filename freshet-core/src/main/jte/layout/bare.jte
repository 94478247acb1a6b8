@import dev.freshet.http.web.Assets
@import gg.jte.Content
@param String title
@param Content body
<!doctype html>
<html lang="en">
<head>@template.layout.head(title)</head>
<body class="bare">
<main>
  <p class="brand"><img src="${Assets.url("logo.svg")}" alt="">Freshet</p>
  ${body}
</main>
</body>
</html>
