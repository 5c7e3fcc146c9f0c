// What is shown lives in the address, so Back works and any view can be linked to.

function address(values) {
  const given = Object.entries(values).filter(([, value]) => (value ?? "") !== "");
  return `#${new URLSearchParams(given)}`;
}

const addressed = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The address, with a default in place of anything that is missing or that this run doesn't have. */
function route() {
  const values = addressed();
  const pages = $$("[data-page]").map((section) => section.dataset.page);
  const model = data.models.find(({ name }) => name === values.model) ?? data.models[0];
  const k = model && Object.hasOwn(model.fits, values.k) ? Number(values.k) : model?.k;
  const topic =
    /^\d+$/.test(values.topic) && values.topic < model?.fits[k].length ? Number(values.topic) : null;
  return { ...values, page: pages.includes(values.page) ? values.page : "overview", model, k, topic };
}

function go(values) {
  location.hash = address(values);
}

/** Change part of the address, without adding to the history. */
function adjust(changes) {
  location.replace(address({ ...addressed(), ...changes }));
}
