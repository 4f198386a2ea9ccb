// The API view: requests to copy, written for this server and the current search.
import { currentSearch, subjectOf } from "./address.js";
import { pageSettings } from "./api.js";
import { button, element, fill, find } from "./dom.js";

/** @param {string} heading @param {string} purpose @param {string} command */
function example(heading, purpose, command) {
  const code = element("pre", command);
  const copy = button("button.quiet", "Copy", async () => {
    // The clipboard is closed to pages without TLS. There the selection is ready to be copied by hand.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard?.writeText(command);
    copy.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
  return element(
    "section.card",
    element("div.heading", element("h2", heading), copy),
    element("p.soft", purpose),
    code,
  );
}

export async function showApi() {
  document.title = "API · Price Buster";
  const { examples, needs_key } = await pageSettings();
  const search = subjectOf(currentSearch()) ? currentSearch() : new URLSearchParams({ q: examples[0] ?? "kettle" });
  /** URLSearchParams escapes every quotation mark. @param {string} route @param {Record<string, string>} [more] */
  function curl(route, more, flags = "") {
    const query = more ? `?${new URLSearchParams({ ...Object.fromEntries(search), ...more })}` : "";
    const key = needs_key ? ' -H "Authorization: Bearer $PRICEBUSTER_API_KEY"' : "";
    return `curl${flags}${key} '${new URL(route, location.href)}${query}'`;
  }
  const description = Object.assign(element("a", "openapi.yaml"), { href: "openapi.yaml" });
  fill(
    find("#api-view"),
    element(
      "p.card",
      "Everything on this page comes from an HTTP API. ",
      description,
      " describes every route and field.",
    ),
    example("Search", "best is the winner. complete says whether every retailer answered.", curl("v1/search", {})),
    example(
      "Compare by the kilogram or litre",
      "products lists each product once, with the parameters that ask for just that one.",
      curl("v1/search", { sort: "measure_price" }),
    ),
    example("Buy for a firm", "The total for 100, without tax.", curl("v1/search", { quantity: "100", prices: "net" })),
    example("Get a spreadsheet", "The offers as CSV.", curl("v1/search", { format: "csv" })),
    example("Stream", "Server-sent events, each with the result so far.", curl("v1/search/stream", {}, " -N")),
    example("List the retailers", "Each one's state and last error.", curl("v1/retailers")),
  );
}
