// The indices of the frames that lead to this one, since Selenium does not say where it is.
// That of a frame in a shadow root is -1.
() => {
  const path = [];
  for (let view = window; view !== view.parent; view = view.parent) {
    const siblings = Array.from({ length: view.parent.length }, (_, at) => view.parent[at]);
    path.unshift(siblings.indexOf(view));
  }
  return path;
}
