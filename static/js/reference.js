// Swagger UI on our own schema. It asks no other host, and keeps no token.
const node = document.getElementById("reference");

window.SwaggerUIBundle({
  domNode: node,
  url: node.dataset.schema,
  validatorUrl: null,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  // Highlighting needs inline styles, which the content security policy forbids.
  syntaxHighlight: false,
  tagsSorter: "alpha",
});
