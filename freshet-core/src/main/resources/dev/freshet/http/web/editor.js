// SQL editors, and the pane of tables that starts a query in one.
const editors = new WeakMap();

each("textarea[data-sql]", async (area) => {
  await Promise.all([need("ace.css"), need("ace.js")]);
  await need("ace-sql.js");
  ace.config.set("useStrictCSP", true);
  const host = document.createElement("div");
  area.after(host);
  area.hidden = true;
  const editor = ace.edit(host, {
    value: area.value,
    mode: "ace/mode/sql",
    theme: { cssClass: "sql" },
    minLines: area.rows,
    maxLines: 30,
    tabSize: 2,
    wrap: true,
    indentedSoftWrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    highlightActiveLine: false,
    highlightGutterLine: false,
    behavioursEnabled: false,
  });
  editor.renderer.setScrollMargin(6, 6);
  editor.textInput.getElement().ariaLabel = area.labels[0].textContent;
  area.labels[0].onclick = () => editor.focus();
  editor.on("change", () => {
    area.value = editor.getValue();
    area.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // Tab indents, so the keyboard needs another way out.
  const run = () => area.closest("[data-scope], form").querySelector("[data-run]");
  editor.commands.addCommands([
    { name: "run", bindKey: { win: "Ctrl-Enter", mac: "Command-Enter|Ctrl-Enter" }, exec: () => run().click() },
    { name: "leave", bindKey: "Esc", exec: () => run().focus() },
  ]);
  editors.set(area, editor);
});

/** Never in place of what is there: a second table's SELECT goes below the first. */
async function startSelect(url) {
  const response = await fetch(url, { headers: { "HX-Request": "true" } });
  const text = await response.text();
  if (response.headers.has("Freshet-Problem")) return toast(text);
  const area = document.querySelector("textarea[data-sql]");
  const editor = editors.get(area);
  const sql = area.value.trim() ? `${area.value.trimEnd()}\n\n${text}` : text;
  if (editor) {
    editor.setValue(sql, 1);
    editor.focus();
  } else {
    area.value = sql;
  }
}

const TABLE = "application/x-freshet-table";
on("click", "[data-select]", (table) => startSelect(table.dataset.select));
on("dragstart", "[data-select]", (table, event) => event.dataTransfer.setData(TABLE, table.dataset.select));
for (const type of ["dragenter", "dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes(TABLE) && event.target.closest(".ace_editor")) {
      event.preventDefault();
      event.stopPropagation();
      if (type === "drop") startSelect(event.dataTransfer.getData(TABLE));
    }
  }, true);
}
