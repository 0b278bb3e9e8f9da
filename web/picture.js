// Shows the scene that is about to open, while the lab downloads. It imports nothing, so that it runs before the rest.

const link = new URLSearchParams(location.hash.slice(1).toLowerCase());
const theme = ["light", "dark"].find((theme) => theme === link.get("theme"));
const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
const name = `${link.get("scene") ?? "first"}-${isDark ? "dark" : "light"}.webp`;

if (theme) document.documentElement.style.colorScheme = theme;
// A link with data holds an edited scene, which may look like anything.
if (!link.has("data") && document.body.dataset.pictures?.split(" ").includes(name)) {
  const picture = Object.assign(new Image(), { id: "picture", alt: "", fetchPriority: "high" });
  picture.onload = () => document.getElementById("cover")?.prepend(picture);
  picture.src = new URL(name, import.meta.url).href;
}
