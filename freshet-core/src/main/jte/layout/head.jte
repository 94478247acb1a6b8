@import dev.freshet.http.web.Assets
@param String title
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="htmx-config" content='{"includeIndicatorStyles": false, "allowEval": false, "allowScriptTags": false, "historyEnabled": false, "attributesToSettle": [], "disableInheritance": true}'>
<title>${title} · Freshet</title>
<link rel="icon" href="${Assets.url("logo.svg")}">
<link rel="stylesheet" href="${Assets.url("base.css")}">
<link rel="stylesheet" href="${Assets.url("controls.css")}">
<link rel="stylesheet" href="${Assets.url("pages.css")}">
<script src="${Assets.url("theme.js")}"></script>
<script defer src="${Assets.url("htmx.js")}"></script>
<script defer src="${Assets.url("app.js")}"></script>
<script defer src="${Assets.url("forms.js")}"></script>
<script defer src="${Assets.url("editor.js")}"></script>
<script defer src="${Assets.url("plot.js")}"></script>
