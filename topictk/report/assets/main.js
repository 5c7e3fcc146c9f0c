// Shows the page and the model that the address names.

let place;

function show() {
  const now = route();
  const { page, model } = now;
  for (const section of $$("[data-page]")) section.hidden = section.dataset.page !== page;
  for (const part of $$("[data-model]")) part.hidden = part.dataset.model !== model.name;
  for (const button of $$("[data-choose]"))
    button.setAttribute("aria-pressed", button.dataset.choose === model.name);
  for (const tab of $$("[data-tab]")) {
    tab.href = address({ page: tab.dataset.tab, model: model?.name });
    tab.setAttribute("aria-current", tab.dataset.tab === page && "page");
  }
  $("#models").classList.toggle("unused", page === "compare");

  const root = $(`[data-page="${page}"] [data-model]:not([hidden])`);
  for (const holder of root ? $$("[data-figure]:empty", root) : [])
    holder.append(modelFigure(model, holder.dataset.figure));
  if (page === "choosing") showChoosing(root, now);
  if (page === "topics") showTopic(now);
  if (page === "documents") showDocuments(root, { ...now, topic: now.k === model.k ? now.topic : null });
  tendPlots();

  const next = [page, page === "topics" && now.topic].join();
  if (place && next !== place) {
    scrollTo(0, 0);
    // A link on the page that was just hidden can't keep the focus.
    if (!document.activeElement.offsetParent) $("main").focus({ preventScroll: true });
  }
  place = next;
}

/** A click on a score shows the topics at its k, and one on a topic opens it. */
function modelFigure(model, name) {
  const pickK = ({ k }) => {
    adjust({ k });
    $("[data-model]:not([hidden]) [data-topics-at-k]").scrollIntoView({ block: "start" });
  };
  const openTopic = ({ k, topic }) =>
    Number.isInteger(topic) && go({ page: "topics", model: model.name, k, topic });
  const onClick = { scores: pickK, splits: openTopic, dendrogram: openTopic }[name];
  const heading = ({ topic, panel }) => (topic === undefined ? panel : topicLink(model, model.k, topic));
  return figureElement(model.figures[name], { onClick, heading });
}

for (const button of $$("[data-choose]")) {
  button.addEventListener("click", () => {
    const { page, q, show } = addressed();
    go({ page, model: button.dataset.choose, q, show });
  });
}

for (const button of $$("[data-copy]")) {
  button.addEventListener("click", () => {
    // The clipboard's own API is missing on pages that are served without HTTPS.
    getSelection().selectAllChildren(button.previousElementSibling);
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(tendPlots, 150);
});
addEventListener("hashchange", show);
show();
