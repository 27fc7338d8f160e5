/** Hands a file that the page made to the browser's downloads. */
export function saveFile(file: Blob, name: string): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: name });
  link.click();
  window.setTimeout(URL.revokeObjectURL, 60_000, link.href);
}
