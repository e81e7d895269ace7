// Sets MathJax up with no browser. formulas.py gives it FILES, and then runs its startup.js.
var global = globalThis;
var MathJax = {
  loader: {
    paths: { mathjax: "" },
    load: ["input/tex-full", "output/svg", "adaptors/liteDOM"],
    require: (name) => (0, eval)(FILES[name]),
  },
  // These would load more code, or put links and styles in the picture.
  tex: { packages: { "[-]": ["require", "autoload", "html", "action"] } },
  svg: { fontCache: "local" },
  startup: { typeset: false },
};

// Forgets all that earlier formulas defined, and reads those that define these macros.
function begin(macros) {
  MathJax.startup.getComponents();
  macros.forEach((tex) => draw(tex, false));
  return true;
}

// Returns one formula as an <svg> element.
function draw(tex, display) {
  const { adaptor, document } = MathJax.startup;
  const container = document.convert(tex, { display, em: 16, ex: 8, containerWidth: 780 });
  return adaptor.innerHTML(container);
}
