const js = require("@eslint/js");
const globals = require("globals");

// Names come from users' files, so nothing may be parsed as markup or code.
const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc", "write"];

module.exports = [js.configs.recommended, {
  languageOptions: {
    ecmaVersion: 2022,
    sourceType: "script",
    globals: { ...globals.browser, pps: "readonly" },
  },
  rules: {
    "eqeqeq": ["error", "smart"],
    "max-len": ["error", 100],
    "no-eval": "error",
    "no-implied-eval": "error",
    "no-new-func": "error",
    "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property }))],
    "no-var": "error",
    "prefer-const": "error",
    "semi": "error",
  },
}];
