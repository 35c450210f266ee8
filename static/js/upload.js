// Sends the upload form with a progress bar, since a volume can take minutes.

const form = document.querySelector("#upload");

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const [button, progress, problem] = ["button", "progress", ".notice"].map((part) => form.querySelector(part));
  const show = (message) => {
    problem.textContent = message;
    problem.hidden = !message;
    progress.hidden = Boolean(message);
    button.disabled = !message;
  };
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.onerror = () => show("The upload broke off, or was larger than the server takes. Nothing was added.");
  request.onload = () => {
    if (request.status === 204) return location.assign(request.getResponseHeader("Location") ?? location.pathname);
    show(request.response?.querySelector("#refusal, .notice.error")?.textContent || "The upload was refused. Are you still signed in?");
  };
  show("");
  request.send(new FormData(form));
});
