// Which of the map's labels there is room for. They are placed in the nodes' order.
const ruler = document.createElement("canvas").getContext("2d");
const LONGEST_LABEL = 34;

function measuredLabel(name, size) {
  const letters = [...name];
  const text = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return { text, size, width: ruler.measureText(text).width };
}

// A label lies over its circle, or failing that just below or above it. It is never cut by the frame.
function placeLabels(nodes, width, height) {
  const boxes = [];
  return nodes.map(({ x, y, radius, label }) => {
    if (x < 0 || x > width || y < 0 || y > height) return null;
    const [across, up] = [label.width / 2 + 3, label.size * 0.66];
    const middle = Math.min(width - across, Math.max(across, x));
    for (const dy of [0, radius + up - 3, 3 - radius - up]) {
      const box = { left: middle - across, right: middle + across, top: y + dy - up, bottom: y + dy + up };
      const meets = (other) => (
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom
      );
      if (box.top >= 0 && box.bottom <= height && !boxes.some(meets)) {
        boxes.push(box);
        return { x: middle, y: y + dy };
      }
    }
    return null;
  });
}
