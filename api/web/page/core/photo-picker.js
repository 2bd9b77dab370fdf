// Opens the device's file picker or camera app, which needs no HTTPS. The single input lives outside the redrawn DOM: a
// challenge may begin while the camera is open, and iOS can drop the photo of an input that has left the page.

const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
document.body.append(input);

/** `onphotos` gets the files, if any are chosen. `capture` opens the camera at once. `multiple` also allows a .zip. */
export function pickPhotos(onphotos, { multiple = false, capture = false } = {}) {
  input.multiple = multiple;
  // Android opens the camera only if every accepted type is a known image type. Desktops need the extensions listed.
  input.accept = capture ? "image/*" : `image/*,.heic,.heif,.avif${multiple ? ",.zip" : ""}`;
  if (capture) input.setAttribute("capture", "environment");
  else input.removeAttribute("capture");
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // otherwise choosing the same file again would fire no event
    if (files.length) onphotos(files);
  };
  input.click();
}
