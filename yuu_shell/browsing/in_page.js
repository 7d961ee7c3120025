// Runs in each foreign page, in a world of its own that the page's scripts cannot see or change.

let refused = false;

// The browser's block list would refuse it too, but would put an error in place of the page.
navigation.addEventListener("navigate", (event) => {
  if (/^(https?|blob|about|data):/.test(event.destination.url)) return;
  event.preventDefault();
  refused = true;
});

// A native list is a window of its own, which the screencast leaves out. This one is drawn in the page.
const lists = new CSSStyleSheet();
lists.replaceSync(`select:is(:active, :focus, :open), ::picker(select) { appearance: base-select !important }
  select::picker-icon { float: right }`);
addEventListener("DOMContentLoaded", () => document.adoptedStyleSheets.push(lists));

globalThis.yuu = {
  read(longest) {
    const textOf = (element) => element?.innerText?.trim() ?? "";
    const articles = document.querySelectorAll("article");
    const main = articles.length === 1 ? articles[0] : document.querySelector("main, [role=main]");
    const text = textOf(main).length > 200 ? textOf(main) : textOf(document.body);
    const error = location.protocol === "chrome-error:" ? document.querySelector(".error-code, #error-code")?.textContent : "";
    const said = { title: document.title.slice(0, 300), text: text.slice(0, longest), error: error ?? "", refused };
    refused = false;
    return said;
  },

  cursor() {
    const under = [...document.querySelectorAll(":hover")].pop();
    const cursor = under ? getComputedStyle(under).cursor : "default";
    return cursor === "auto" && under.isContentEditable ? "text" : cursor.slice(-20);
  },

  selection(longest) {
    let inner = document;
    while (inner.activeElement?.contentDocument) inner = inner.activeElement.contentDocument;
    return inner.activeElement?.type === "password" ? "" : String(inner.getSelection()).slice(0, longest);
  },
};
