@param String url
@param String label
@param String style = ""
@param String confirm = null
<button type="button" class="${style}" hx-post="${url}" hx-confirm="${confirm}">${label}</button>
