import { Plus } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';

export interface Choice {
  name: string;
  help?: string;
}

interface Props {
  label: string;
  /** What the button shows, if that is less than its label. */
  text?: string;
  choices: Choice[];
  onPick: (name: string) => void;
  disabled?: boolean;
}

const MENU = { width: 340, height: 380 };

/** A button that opens a list to search and choose from. */
export function Picker({ label, text = label, choices, onPick, disabled }: Props) {
  const [corner, setCorner] = useState<{ left: number; top: number }>();
  const [search, setSearch] = useState('');
  const [current, setCurrent] = useState(0);

  const wanted = search.trim().toLowerCase();
  const rank = ({ name, help = '' }: Choice) =>
    [name === wanted, name.startsWith(wanted), name.includes(wanted), help.toLowerCase().includes(wanted)].indexOf(
      true,
    );
  const found = choices
    .filter((choice) => rank(choice) >= 0)
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));

  const open = (button: DOMRect) => {
    setSearch('');
    setCurrent(0);
    setCorner({
      left: Math.min(button.left, innerWidth - MENU.width - 8),
      top: Math.max(Math.min(button.bottom + 4, innerHeight - MENU.height - 8), 8),
    });
  };
  const pick = (choice: Choice | undefined) => {
    setCorner(undefined);
    if (choice) {
      onPick(choice.name);
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter' || event.key === 'Escape') {
      pick(event.key === 'Enter' ? found[current] : undefined);
    } else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      setCurrent((current + found.length + (event.key === 'ArrowDown' ? 1 : -1)) % Math.max(found.length, 1));
    }
  };

  return (
    <>
      <button
        aria-label={label}
        disabled={disabled}
        onClick={(event) => open(event.currentTarget.getBoundingClientRect())}
      >
        <Plus size={13} />
        {text}
      </button>
      {corner && (
        <div className="menu" style={{ ...corner, width: MENU.width, maxHeight: MENU.height }}>
          <input
            autoFocus
            placeholder="Search"
            aria-label="Search the choices"
            value={search}
            onChange={(event) => {
              setSearch(event.target.value);
              setCurrent(0);
            }}
            onKeyDown={onKeyDown}
            onBlur={() => setCorner(undefined)}
          />
          <div role="listbox" onMouseDown={(event) => event.preventDefault()}>
            {found.map((choice, index) => (
              <div
                key={choice.name}
                role="option"
                aria-selected={index === current}
                ref={index === current ? (row) => row?.scrollIntoView({ block: 'nearest' }) : undefined}
                onClick={() => pick(choice)}
              >
                <b>{choice.name}</b>
                <span>{choice.help}</span>
              </div>
            ))}
            {found.length === 0 && <p className="hint">Nothing matches.</p>}
          </div>
        </div>
      )}
    </>
  );
}
