@param String tone
@param String text
<p class="notice ${tone}">${text}</p>
