import js from "@eslint/js";

// Scripts that predate these checks. Take one off the list when you rewrite it.
const UNCHECKED = [
  "static/js/{drop,known-answers,live,page,reference}.js",
  "static/js/rate/{cell,clock,describe,desk,dom,home,journey,keys,main,outbox,session,sheet,status,text}.js",
  "static/js/rate/tools/{comparison,earlier,edits,field,guide,marker,notes,palette,picker,scales}.js",
];

const typeChecked = {
  create: (context) => ({
    Program(node) {
      if (!context.sourceCode.text.startsWith("// @ts-check\n"))
        context.report({ node, message: "Start the file with `// @ts-check`, so that its types are checked." });
    },
  }),
};

export default [
  { ignores: UNCHECKED },
  js.configs.recommended,
  {
    plugins: { local: { rules: { "type-checked": typeChecked } } },
    // The type check finds undefined names, and knows the browser's.
    rules: { "local/type-checked": "error", "no-undef": "off", eqeqeq: "error", "prefer-const": "error" },
  },
];
