// The frames around options that hold more than a plain value.
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { spliced } from '../lists';
import type { Option } from '../api/protocol';
import { IconButton } from '../ui/parts';
import { asList, samePath, type Path, type Value } from '../yaml/value';
import type { FieldProps, Slot } from './context';
import { Problems } from './Field';
import { withMoved } from './items';

/** In a list longer than this, the entries start folded. */
const MAX_UNFOLDED = 8;

interface GroupProps {
  option: Option;
  path: Path;
  action: ReactNode;
  children: ReactNode;
}

export function Group({ option, path, action, children }: GroupProps) {
  return (
    <div className="group" role="group" aria-label={option.name}>
      <header title={option.help}>
        <h3>{option.name}</h3>
        {action}
      </header>
      <Problems isAt={(other) => samePath(other, path)} />
      {children}
    </div>
  );
}

interface EntryProps {
  title: string;
  /** The number of entries in its list. */
  among: number;
  onRemove: () => void;
  actions?: ReactNode;
  children: ReactNode;
}

export function Entry({ title, among, onRemove, actions, children }: EntryProps) {
  const [isOpen, setOpen] = useState(among <= MAX_UNFOLDED);
  return (
    <div className="entry" role="group" aria-label={title}>
      <header>
        <IconButton
          icon={isOpen ? ChevronDown : ChevronRight}
          label={isOpen ? 'Fold' : 'Unfold'}
          onClick={() => setOpen(!isOpen)}
        />
        <b className="grow">{title}</b>
        {actions}
        <IconButton icon={Trash2} label={`Remove ${title}`} onClick={onRemove} />
      </header>
      {isOpen && children}
    </div>
  );
}

interface ListProps extends FieldProps {
  titleOf: (item: Value, index: number) => string;
  form: (slot: Slot) => ReactNode;
  adder: (add: (item: Value) => void) => ReactNode;
}

export function List({ option, path, value, onChange, titleOf, form, adder }: ListProps) {
  const items = value === undefined || value === null || Array.isArray(value) ? asList(value) : [value];
  const change = (list: Value[]) => onChange(list.length > 0 ? list : undefined);
  return (
    <Group option={option} path={path} action={adder((item) => change([...items, item]))}>
      {items.map((item, index) => (
        <Entry
          key={index}
          title={titleOf(item, index)}
          among={items.length}
          onRemove={() => change(spliced(items, index, 1))}
          actions={
            <>
              <IconButton
                icon={ArrowUp}
                label="Move up"
                disabled={index === 0}
                onClick={() => change(withMoved(items, index, index - 1))}
              />
              <IconButton
                icon={ArrowDown}
                label="Move down"
                disabled={index === items.length - 1}
                onClick={() => change(withMoved(items, index, index + 1))}
              />
            </>
          }
        >
          {form({
            path: [...path, index],
            value: item,
            onChange: (edited) => change(spliced(items, index, 1, edited ?? null)),
          })}
        </Entry>
      ))}
    </Group>
  );
}
