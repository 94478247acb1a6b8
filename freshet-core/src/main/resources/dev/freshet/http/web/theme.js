// Runs before the page is drawn, so that a chosen theme never flashes the other one.
document.documentElement.className = localStorage.getItem("theme") ?? "";

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-theme]")) {
    const root = document.documentElement;
    const dark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.className = dark ? "light" : "dark";
    localStorage.setItem("theme", root.className);
    document.dispatchEvent(new Event("theme"));
  }
});
