// Fields that depend on others, repeat, or filter a list.

/** data-when="a=1|2,b=3" shows a part, and sends its fields, if a is 1 or 2, or b is 3. */
function reveal(form) {
  for (const part of form.querySelectorAll("[data-when]")) {
    const values = new FormData(form);
    part.hidden = !part.dataset.when.split(",").some((test) => {
      const [name, wanted] = test.split("=");
      return wanted.split("|").includes(values.get(name));
    });
    part.querySelectorAll("input, select, textarea").forEach((field) => (field.disabled = !!field.closest("[data-when][hidden]")));
  }
}
each("form", reveal);
// While capturing, so that htmx then sends the fields that are shown.
document.addEventListener("change", ({ target }) => target.form && reveal(target.form), true);

on("click", "form button", (button) => button.form?.querySelectorAll("button").forEach((other) => other.classList.toggle("pressed", other === button)));

on("click", "[data-add-row]", (button) => {
  const row = button.parentElement.cloneNode(true);
  row.querySelectorAll("input").forEach((input) => (input.value = ""));
  button.parentElement.after(row);
  row.querySelector("input").focus();
});
on("click", "[data-remove-row]", (button) => {
  const row = button.parentElement;
  const rows = row.parentElement;
  if (rows.children.length > 1) row.remove();
  else row.querySelectorAll("input").forEach((input) => (input.value = ""));
  rows.dispatchEvent(new Event("input", { bubbles: true }));
});

on("input", "[data-filter]", (input) => {
  const text = input.value.trim().toLowerCase();
  for (const item of input.closest("[data-filtered]").querySelectorAll("[data-item]")) {
    item.hidden = !item.dataset.item.toLowerCase().includes(text);
  }
});
on("keydown", "[data-filter]", (input, event) => event.key === "Enter" && event.preventDefault());
on("change", "[data-filtered] [type=checkbox]", (box) => {
  const list = box.closest("[data-filtered]");
  if (box.matches("[data-check-all]")) {
    list.querySelectorAll("[data-item]:not([hidden]) [type=checkbox]").forEach((other) => (other.checked = box.checked));
  }
  list.querySelector("[data-count]").textContent = `${list.querySelectorAll("[data-item] :checked").length} selected`;
});

each("[data-zone=true]", (input) => (input.value = Intl.DateTimeFormat().resolvedOptions().timeZone));

on("htmx:xhr:progress", "form[hx-encoding]", (form, { detail }) => {
  Object.assign(form.querySelector("progress"), { hidden: false, value: detail.total ? (100 * detail.loaded) / detail.total : 100 });
});
on("htmx:afterRequest", "form[hx-encoding]", (form) => {
  form.querySelector("progress").hidden = true;
  form.querySelector("[type=file]").value = "";
});
