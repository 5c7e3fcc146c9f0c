// The list of documents, with its search and its filters.

const PAGE_SIZE = 30;
const FOLDED_LENGTH = 320;

const fold = (text) => text.normalize("NFKC").toLowerCase();
/** Joins the lines of a paragraph, and keeps one break between paragraphs. */
const unwrapped = (text) => text.replace(/\s*\n\s*/g, (gap) => (/\n.*\n/s.test(gap) ? "\n" : " "));

function documentHeading(id, details, aside) {
  return h(
    "div",
    { class: "document-heading" },
    h("bdi", null, id),
    h("small", null, details),
    aside && h("em", null, aside),
  );
}

/** What "Show" offers. With passages there are two listings: of the passages, and of whole documents. */
function showOptions() {
  const [rows, whole] = data.listings;
  const options = [
    ["rows", `All ${rows.noun}s`],
    ["outliers", "Outliers"],
  ];
  if (Object.keys(rows.statuses).length) options.push(["unassigned", "Without a topic"]);
  return whole ? [["whole", "Whole documents"], ...options] : options;
}

/** The positions in a listing that pass the filters: by input order, or by share if there is a topic. */
function matches(listing, model, { show, topic, terms }) {
  const topics = listing.topics[model.name];
  let found = listing.rows.map((_, i) => i);
  if (show === "outliers") found = listing.outliers[model.name].map(([row]) => listing.rows.indexOf(row));
  if (show === "unassigned") found = found.filter((i) => !topics[i].length);
  if (topic !== null) found = found.filter((i) => topics[i][0] === topic);
  if (topic !== null && show !== "outliers") found.sort((a, b) => (topics[b][1] ?? 0) - (topics[a][1] ?? 0));
  if (!terms.length) return found;
  listing.index ??= listing.rows.map((row, i) =>
    fold([listing.ids[i], listing.details[i], data.texts?.[row]].join("\n")),
  );
  found = found.filter((i) => terms.every((term) => listing.index[i].includes(term)));
  const isId = (i) => fold(listing.ids[i]) === terms.join(" ");
  return [...found.filter(isId), ...found.filter((i) => !isId(i))];
}

function showDocuments(root, { model, topic, show, q = "", row }) {
  const options = showOptions();
  const terms = fold(q).split(/\s+/).filter(Boolean);
  // A search goes through the passages, since a whole document has only its opening here.
  if (!options.some(([value]) => value === show)) show = terms.length ? "rows" : options[0][0];
  const filters = { show, topic, terms };
  setOptions($("#filter-topic"), [["", "Any"], ...topicOptions(model.fits[model.k])], topic ?? "");
  setOptions($("#filter-show"), options, show);
  if (document.activeElement !== $("#search")) $("#search").value = q;

  const [rows] = data.listings;
  const listing = show === "whole" ? data.listings[1] : rows;
  const found = matches(listing, model, filters);
  const strays = new Map(show === "outliers" ? listing.outliers[model.name] : []);
  const item = (i) => documentItem(listing, i, model, { terms, aside: strays.get(listing.rows[i]) });
  const picked = rows.rows.indexOf(Number(row));
  fill(
    $("#documents"),
    picked >= 0 && documentItem(rows, picked, model, { terms, aside: "picked on the map", open: true }),
  );
  let shown = 0;
  $("#more").onclick = () => {
    $("#documents").append(...found.slice(shown, (shown += PAGE_SIZE)).map(item));
    $("#more").hidden = shown >= found.length;
  };
  $("#more").onclick();
  $("#found").textContent = foundText(listing, found.length, filters);
  showKey($(".key", root), model.fits[model.k], topic);
  showMap($("[data-map]", root), model, listing === rows ? found : matches(rows, model, filters));
}

function foundText(listing, count, { show, terms }) {
  const { noun, rows, total } = listing;
  const sentences = [`${counted(count, noun)}.`];
  if (show === "outliers")
    sentences.push(`These are the least like the other ${noun}s of their topics, worst first.`);
  else if (rows.length < total) {
    const extra = listing === data.listings[0] ? ", plus the typical ones and the outliers" : "";
    sentences.push(
      `This page holds ${rows.length.toLocaleString("en")} of the ${counted(total, noun)}: a random sample${extra}.`,
    );
  }
  if (show === "whole" && data.texts) sentences.push("The text of each is its first passage.");
  if (data.cut)
    sentences.push(`Long texts are cut short${terms.length ? ", and only what is left is searched" : ""}.`);
  return sentences.join(" ");
}

function documentItem(listing, i, model, { terms, aside, open }) {
  const row = listing.rows[i];
  const pairs = listing.topics[model.name][i];
  const shares = [];
  for (let j = 0; j < pairs.length; j += 2) {
    const share = pairs[j + 1] !== undefined && h("small", null, `${pairs[j + 1]}%`);
    shares.push(h("span", null, topicLink(model, model.k, pairs[j]), share));
  }
  const status = listing.statuses[row] ? `No topic: ${listing.statuses[row]}` : "No topic";
  return h(
    "li",
    { class: open ? "picked" : null },
    documentHeading(listing.ids[i], listing.details[i], aside),
    data.texts?.[row] && documentText(data.texts[row], terms, open),
    h("div", { class: "shares" }, shares.length ? shares : h("small", null, status)),
  );
}

/** The text around the first word that was searched for, with a button for the rest. */
function documentText(text, terms, open) {
  const pattern =
    terms.length &&
    new RegExp(`(${terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  const marked = (part) =>
    pattern ? part.split(pattern).map((piece, i) => (i % 2 ? h("mark", null, piece) : piece)) : part;
  const paragraph = h("p", { class: "text", dir: "auto", tabindex: -1 });
  const unfold = () => fill(paragraph, marked(text));
  if (open || text.length <= FOLDED_LENGTH + 60) unfold();
  else {
    const hit = pattern ? text.search(pattern) : 0;
    const start = hit > FOLDED_LENGTH - 60 ? hit - 100 + text.slice(hit - 100, hit).indexOf(" ") + 1 : 0;
    const onclick = () => {
      unfold();
      paragraph.focus({ preventScroll: true });
    };
    const part = marked(unwrapped(text.slice(start, start + FOLDED_LENGTH)).replace(/\s\S{0,20}$/, ""));
    fill(
      paragraph,
      start > 0 && "…",
      part,
      "… ",
      h("button", { type: "button", class: "link", onclick }, "Read on"),
    );
  }
  return paragraph;
}

let typing;
$("#search")?.addEventListener("input", (event) => {
  clearTimeout(typing);
  typing = setTimeout(
    () => route().page === "documents" && adjust({ q: event.target.value, row: null }),
    150,
  );
});
$("#filter-topic")?.addEventListener("change", (event) => adjust({ topic: event.target.value, row: null }));
$("#filter-show")?.addEventListener("change", (event) => adjust({ show: event.target.value, row: null }));
