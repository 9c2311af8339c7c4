/**
 * Colours are variables, so that a campaign's accent and an embed's theme can replace them.
 * The comma form of rgba() works in older Android web views too.
 * @param {string} name
 */
const colour = (name) => `rgba(var(--${name}), <alpha-value>)`;

/** @type {import('tailwindcss').Config} */
module.exports = {
  content: ["./views/**/*.templ"],
  // These words occur in templates, but never as classes.
  blocklist: ["table", "container", "filter"],
  corePlugins: { backgroundOpacity: false, borderOpacity: false, textOpacity: false, ringWidth: false },
  experimental: { optimizeUniversalDefaults: true },
  theme: {
    colors: {
      transparent: "transparent",
      current: "currentColor",
      white: "#fff",
      ...Object.fromEntries(["paper", "card", "ink", "muted", "rule", "accent"].map((name) => [name, colour(name)])),
      danger: "#a3200f",
      good: "#1e6b3c",
    },
    fontFamily: {
      sans: ["system-ui", "-apple-system", "PingFang SC", "Noto Sans CJK SC", "Microsoft YaHei", "sans-serif"],
      serif: ["Georgia", "Noto Serif CJK SC", "Songti SC", "Source Han Serif SC", "SimSun", "serif"],
      mono: ["ui-monospace", "Menlo", "Consolas", "DejaVu Sans Mono", "monospace"],
    },
  },
};
