const api = document.getElementById("api");

// Swagger UI leaves its fields without names, and its examples out of the keyboard's reach.
new MutationObserver(() => {
  for (const example of api.querySelectorAll("pre")) example.tabIndex = 0;
  for (const field of api.querySelectorAll(":is(input, select, textarea):not([aria-label])")) {
    const { propertyName, paramName } = field.closest("tr")?.dataset ?? {};
    field.ariaLabel = propertyName ?? paramName ?? "Value";
  }
}).observe(api, { childList: true, subtree: true });

SwaggerUIBundle({
  domNode: api,
  url: api.dataset.schema,
  validatorUrl: null, // Or it would call another site
  defaultModelsExpandDepth: -1,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = api.dataset.csrf; // Lets whoever is logged in try a route
    return request;
  },
});
