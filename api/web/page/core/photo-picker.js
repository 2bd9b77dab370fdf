// The device's own picker or camera, which needs no HTTPS. Its one input is outside what is redrawn: a challenge may
// begin while the camera is open, and iOS can drop the photo of an input that has left the page.

const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
document.body.append(input);

/** `onphotos` is given the list of files, unless none is chosen. `capture` opens the camera at once. `multiple` ones may come as a .zip. */
export function pickPhotos(onphotos, { multiple = false, capture = false } = {}) {
  input.multiple = multiple;
  // Android opens the camera only if it knows every type as an image. Computers need the extensions to list these.
  input.accept = capture ? "image/*" : `image/*,.heic,.heif,.avif${multiple ? ",.zip" : ""}`;
  if (capture) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // or the same file could not be chosen twice
    if (files.length) onphotos(files);
  };
  input.click();
}
