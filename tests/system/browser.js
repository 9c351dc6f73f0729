// What the tests' scripts use within a page.

const errors = [];
addEventListener('error', (event) => errors.push(event.message));
addEventListener('securitypolicyviolation', (event) => errors.push(`fetches ${event.blockedURI}`));
window.alert = () => errors.push('text was run as a script');

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const texts = (selector, root) => all(selector, root).map((node) => node.textContent);
const pause = () => new Promise((resume) => setTimeout(resume, 200));

// The text of the file that a button saves.
function saved(button) {
  let parts;
  const RealBlob = Blob;
  window.Blob = function(given, options) {
    return new RealBlob(parts = given, options);
  };
  HTMLAnchorElement.prototype.click = () => {};
  button.click();
  window.Blob = RealBlob;
  return parts.join('');
}

async function hover(node, across = 0.5, down = 0.5) {
  const {left, top, width, height} = node.getBoundingClientRect();
  // Frames need not come while time is virtual.
  window.requestAnimationFrame = (draw) => setTimeout(draw, 0);
  node.dispatchEvent(new PointerEvent(
      'pointermove',
      {clientX: left + across * width, clientY: top + down * height, bubbles: true}));
  await pause();
}

async function report(probe) {
  const value = await probe().catch((error) => void errors.push(error.stack));
  const bytes = new TextEncoder().encode(JSON.stringify({value, errors}));
  document.body.appendChild(document.createElement('output'))
      .append(btoa(String.fromCharCode(...bytes)));
}
