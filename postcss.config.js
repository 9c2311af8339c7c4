// Chrome before 84 and iOS before 14.5 ignore `gap` in a flex container. For them, this step repeats each gap as margins on the items.
// No query detects flex gaps, but `inset` arrived with them in Safari, and soon after them in Chrome.
const olderBrowsers = "not (inset: 0)";
const gaps = /^(row-|column-)?gap$/;

/**
 * Returns the rules that stand in for a rule's gaps. They turn the gaps off, for the browsers that have gaps but no `inset`.
 * @param {import("postcss").Rule} rule
 * @param {string} container a selector
 * @param {string[]} layout its values of flex-direction and flex-wrap, at any width
 */
function margins(rule, container, layout) {
  let across = "", down = "", css = "";
  rule.walkDecls(gaps, ({ prop, value }) => {
    if (prop !== "row-gap") across = value;
    if (prop !== "column-gap") down = value;
  });
  // An icon or a box to tick may be followed by bare text, which :last-child doesn't count.
  const followed = [":not(:last-child)", "img", "svg", "input"].map((item) => `${container} > ${item}`).join();
  if (across && (layout.includes("row") || !layout.includes("column"))) {
    css += `${container} { column-gap: 0 } ${followed} { margin-right: ${across} }`;
  }
  if (down && layout.includes("column")) {
    css += `${container} { row-gap: 0 } ${container} > :not(:last-child) { margin-bottom: ${down} }`;
  } else if (down && layout.includes("wrap")) {
    css += `${container} { row-gap: 0 } ${container} > * { margin-top: calc(${down} / 2); margin-bottom: calc(${down} / 2) }`;
  }
  return css;
}

/** @type {import("postcss").Plugin} */
const flexGapFallback = {
  postcssPlugin: "flex-gap-fallback",
  OnceExit(root) {
    /** @type {Record<string, string[]>} */
    const layouts = {};
    /** @type {import("postcss").Rule[]} */
    const withGaps = [];
    root.walkRules((rule) => {
      rule.walkDecls(/^(display|flex-direction|flex-wrap)$/, ({ value }) => {
        for (const selector of rule.selectors) layouts[selector] = [...(layouts[selector] || []), value.replace("inline-", "")];
      });
      if (rule.some((node) => node.type === "decl" && gaps.test(node.prop))) withGaps.push(rule);
    });

    for (const rule of withGaps) {
      const fallback = rule.selectors.map((selector) => {
        if (/^\.(\w+\\:)?gap-/.test(selector)) { // a utility, whose layout comes from the classes beside it
          return margins(rule, `${selector}.flex:not(.flex-col)`, []) + margins(rule, `${selector}.flex-wrap`, ["wrap"]) +
            margins(rule, `${selector}.flex-col`, ["column"]);
        }
        const layout = layouts[selector] || [];
        return layout.includes("flex") ? margins(rule, selector, layout) : "";
      }).join("");
      if (fallback) rule.after(`@supports ${olderBrowsers} { ${fallback} }`);
    }
  },
};

// Tailwind installs postcss and postcss-import.
module.exports = { plugins: [require("postcss-import"), require("tailwindcss"), flexGapFallback] };
