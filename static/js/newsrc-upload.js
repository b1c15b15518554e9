// The server takes only a hundred files in a request, so a folder, or many loose files, travel as one tar archive.

const BLOCK = 512;
const ARCHIVE = /\.(zip|tar|tgz|tar\.(gz|bz2|xz))$/i;
const [form, files, folder] = ["upload", "files", "folder"].map((id) => document.getElementById(id));
const encode = (text) => new TextEncoder().encode(text);

function header(file) {
  const block = new Uint8Array(BLOCK);
  block.set(encode(file.webkitRelativePath || file.name).slice(-100));
  block.set(encode(file.size.toString(8).padStart(11, "0")), 124);
  block.set(encode("        0"), 148); // The checksum counts itself as spaces; the 0 marks a plain file.
  block.set(encode(`${block.reduce((sum, byte) => sum + byte, 0).toString(8).padStart(6, "0")}\0`), 148);
  return block;
}

folder.closest(".field").hidden = false;
form.addEventListener("formdata", ({ formData }) => {
  const chosen = [...files.files, ...folder.files];
  const loose = chosen.filter((file) => !ARCHIVE.test(file.name));
  const parts = loose.flatMap((file) => [header(file), file, new Uint8Array(-file.size & (BLOCK - 1))]);
  formData.delete("files");
  for (const file of chosen) if (ARCHIVE.test(file.name)) formData.append("files", file);
  if (loose.length) formData.append("files", new Blob([...parts, new Uint8Array(2 * BLOCK)]), "files.tar");
});
