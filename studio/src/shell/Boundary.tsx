import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../state/notices';
import { EmptyState } from '../ui/parts';

/** Keeps a fault in one panel from blanking the page, so that Undo and Save stay within reach. */
export class Boundary extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { fault: messageOf(error) };
  }

  override render() {
    if (this.state.fault === undefined) {
      return this.props.children;
    }
    return (
      <EmptyState icon={Bug} title="This panel could not be drawn">
        <p>{this.state.fault}</p>
        <button onClick={() => this.setState({ fault: undefined })}>Try again</button>
      </EmptyState>
    );
  }
}
