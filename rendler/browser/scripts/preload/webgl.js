// Gives a function that returns once all WebGL drawing is done. The calls only queue it, so
// without that the clock would not know what a frame costs.
() => {
  const { apply } = Reflect;
  const pixel = new Uint8Array(4);
  let drawn = null;
  for (const type of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) {
    for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
      const draw = type?.prototype[name];
      if (!draw) continue;
      type.prototype[name] = function () {
        drawn = this;
        return apply(draw, this, arguments);
      };
    }
  }
  return () => {
    if (drawn?.getParameter(drawn.FRAMEBUFFER_BINDING) === null) {
      drawn.readPixels(0, 0, 1, 1, drawn.RGBA, drawn.UNSIGNED_BYTE, pixel);
    }
    drawn = null;
  };
}
