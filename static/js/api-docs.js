const api = document.getElementById("api");

// Swagger UI's dark colours go by a class, not by the reader's preference.
const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

// Swagger UI leaves its fields without names, and its examples out of the keyboard's reach.
new MutationObserver(() => {
  for (const example of api.querySelectorAll("pre")) example.tabIndex = 0;
  for (const field of api.querySelectorAll(":is(input, select, textarea):not([aria-label])")) {
    const { propertyName, paramName } = field.closest("tr")?.dataset ?? {};
    field.ariaLabel = propertyName ?? paramName ?? "Value";
  }
}).observe(api, { childList: true, subtree: true });

// Swagger UI fills each field of a form with a made-up value, and sends the empty ones too.
function blankOptionalFields(spec) {
  for (const operation of Object.values(spec.paths).flatMap(Object.values)) {
    const reference = operation.requestBody?.content["multipart/form-data"]?.schema.$ref;
    if (!reference || operation.requestBody.content["application/json"]) continue;
    const { properties, required = [] } = spec.components.schemas[reference.split("/").pop()];
    for (const [name, field] of Object.entries(properties)) {
      if (!required.includes(name)) field.example = { array: [], object: {} }[field.type] ?? "";
    }
  }
  return spec;
}

function requestInterceptor(request) {
  request.headers["X-CSRFToken"] = api.dataset.csrf; // Lets whoever is logged in try a route
  if (request.body instanceof FormData) {
    for (const name of [...request.body.keys()]) {
      if (request.body.getAll(name).every((value) => value === "")) request.body.delete(name);
    }
  }
  return request;
}

fetch(api.dataset.schema, { headers: { Accept: "application/json" } })
  .then((response) => response.json())
  .then((spec) =>
    SwaggerUIBundle({
      domNode: api,
      spec: blankOptionalFields(spec),
      validatorUrl: null, // Or it would call another site
      defaultModelsExpandDepth: -1,
      requestInterceptor,
    }),
  );
