// Lays a tree out from left to right, so that priority runs from top to bottom as it does in the file.
import { partsOf, type TreeNode } from './model';

export const CARD_WIDTH = 198;
const ROOT_WIDTH = 112;
const NODE_ROW = 32;
const ATTACHED_ROW = 22;
const COLUMN_GAP = 22;
const ROW_GAP = 8;
const BRANCH_GAP = 24;

export interface Card {
  node: TreeNode;
  x: number;
  y: number;
  width: number;
  height: number;
}

export function layOut(root: TreeNode): Card[] {
  const cards: Card[] = [];

  /** Places a node and all under it from `top` down, and returns where they end. */
  const place = (node: TreeNode, x: number, top: number): number => {
    const attached = partsOf(node).length - 1;
    const height = NODE_ROW + attached * ATTACHED_ROW;
    const isBareRoot = node === root && attached === 0 && node.label === node.type;
    const card = { node, x, y: top, width: isBareRoot ? ROOT_WIDTH : CARD_WIDTH, height };
    cards.push(card);

    const gap = node.children.some(({ children }) => children.length > 0) ? BRANCH_GAP : ROW_GAP;
    const below = x + card.width + COLUMN_GAP;
    const end = node.children.reduce((y, child) => place(child, below, y) + gap, top) - gap;
    card.y = top + Math.max(end - top - height, 0) / 2;
    return Math.max(end, top + height);
  };

  place(root, 0, 0);
  return cards;
}

export interface Drop {
  target: TreeNode;
  where: 'before' | 'after' | 'inside';
}

/** Where a node that is let go at a point would land. The middle of a composite takes it as a child. */
export function dropAt(cards: Card[], dragged: TreeNode, point: { x: number; y: number }): Drop | undefined {
  const near = ({ node, x, y, width, height }: Card) =>
    node !== dragged &&
    x <= point.x &&
    point.x <= x + width &&
    y - BRANCH_GAP <= point.y &&
    point.y <= y + height + BRANCH_GAP;
  const offCentre = (card: Card) => (point.y - card.y) / card.height - 0.5;
  const card = cards.filter(near).sort((a, b) => Math.abs(offCentre(a)) - Math.abs(offCentre(b)))[0];
  if (!card) {
    return undefined;
  }
  const isInside = card === cards[0] || (card.node.sort === 'composite' && Math.abs(offCentre(card)) < 0.35);
  return { target: card.node, where: isInside ? 'inside' : offCentre(card) < 0 ? 'before' : 'after' };
}
