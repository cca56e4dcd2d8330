// The small pieces that every panel is made of.
import type { LucideIcon } from 'lucide-react';
import { useState, type InputHTMLAttributes, type ReactNode } from 'react';

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  keys?: string;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, keys, pressed, disabled }: IconButtonProps) {
  const title = keys === undefined ? label : `${label} (${keys})`;
  return (
    <button
      className="icon"
      aria-label={label}
      title={title}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon size={15} />
    </button>
  );
}

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children?: ReactNode }) {
  return (
    <section className="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function EmptyState({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon size={28} strokeWidth={1.4} />
      <h3>{title}</h3>
      {children}
    </div>
  );
}

interface TabsProps<Tab extends string> {
  tabs: readonly Tab[];
  current: Tab;
  onChange: (tab: Tab) => void;
}

export function Tabs<Tab extends string>({ tabs, current, onChange }: TabsProps<Tab>) {
  return (
    <div className="tabs" role="tablist">
      {tabs.map((tab) => (
        <button key={tab} role="tab" aria-selected={tab === current} onClick={() => onChange(tab)}>
          {tab}
        </button>
      ))}
    </div>
  );
}

interface TextInputProps extends Omit<InputHTMLAttributes<HTMLInputElement>, 'value'> {
  value: string;
  onCommit: (text: string) => void;
}

/** An input whose text counts once the user presses Enter or leaves it. Escape takes the typing back. */
export function TextInput({ value, onCommit, ...rest }: TextInputProps) {
  const [typed, setTyped] = useState<string>();
  const commit = () => {
    setTyped(undefined);
    if (typed !== undefined && typed !== value) {
      onCommit(typed);
    }
  };
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      {...rest}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === 'Enter') {
          commit();
        } else if (key === 'Escape') {
          setTyped(undefined);
        }
      }}
    />
  );
}
