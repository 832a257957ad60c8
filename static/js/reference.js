// Swagger UI on our own schema. It asks no other host, and keeps no token.
const node = document.getElementById("reference");

window.SwaggerUIBundle({
  domNode: node,
  url: node.dataset.schema,
  validatorUrl: null,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  // Highlighting needs inline styles, which the content security policy forbids.
  syntaxHighlight: false,
  tagsSorter: "alpha",
  // Its links sit inside buttons, where a screen reader cannot tell the two apart.
  plugins: [({ React }) => ({ components: { DeepLink: ({ text }) => React.createElement("span", null, text) } })],
});
