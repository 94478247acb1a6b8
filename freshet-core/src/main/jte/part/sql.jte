@param String label
@param String name
@param String value
@param int lines = 4
@param String example = null
<div class="field">
  <label for="sql-${name}">${label}</label>
  <textarea id="sql-${name}" name="${name}" rows="${lines}" placeholder="${example}" spellcheck="false" data-sql>${value}</textarea>
</div>
