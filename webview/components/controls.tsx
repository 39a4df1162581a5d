import type { ComponentChildren, JSX, Ref } from 'preact';
import { useState } from 'preact/hooks';
import type { ColorCategory } from '../../src/api/colorCategory';
import { getCategoryVariable } from '../state/theme';
import { type KeyActions, runKey } from './keyboard';

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function Swatch({ colorCategory }: { colorCategory: ColorCategory }): JSX.Element {
  return <span class="swatch" style={{ background: getCategoryVariable(colorCategory) }} />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  keys?: string;
  pressed?: boolean;
  disabled?: boolean;
  /** Out of the Tab order, since the view around it has a key that does the same. */
  skipped?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, keys, pressed, disabled, skipped, onClick }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      data-hint={keys ? `${label} (${keys})` : label}
      disabled={disabled}
      tabIndex={skipped ? -1 : undefined}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface ButtonProps {
  kind?: 'primary' | 'secondary' | 'text';
  hint?: string;
  onClick(): void;
  children: ComponentChildren;
}

export function Button({ kind = 'secondary', hint, onClick, children }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={`button ${kind}`} data-hint={hint} onClick={onClick}>
      {children}
    </button>
  );
}

const COPIED_LABEL_MS = 2000;

export function CopyButton({
  kind,
  label,
  text,
}: {
  kind?: ButtonProps['kind'];
  label: string;
  text: string;
}): JSX.Element {
  const [copiedText, setCopiedText] = useState<string>();
  const copyText = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopiedText(text);
    setTimeout(() => setCopiedText(undefined), COPIED_LABEL_MS);
  };
  return (
    <Button kind={kind} onClick={() => void copyText()}>
      <Icon name={copiedText === text ? 'check' : 'copy'} />
      {copiedText === text ? 'Copied' : label}
    </Button>
  );
}

export interface ChoiceOption {
  label: string;
  hint?: string;
  chosen: boolean;
  choose(): void;
}

/** A segmented control: exactly one button is pressed. */
export function Choice({ label, options }: { label: string; options: ChoiceOption[] }): JSX.Element {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map((option) => (
        <button
          type="button"
          key={option.label}
          aria-pressed={option.chosen}
          data-hint={option.hint}
          onClick={option.choose}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}

interface TextBoxProps {
  label: string;
  placeholder?: string;
  value: string;
  inputRef?: Ref<HTMLInputElement>;
  keys?: KeyActions;
  onInput(text: string): void;
}

/** Escape clears the text, or blurs the input if it is empty. */
export function TextBox({ label, placeholder = label, value, inputRef, keys, onInput }: TextBoxProps): JSX.Element {
  return (
    <input
      ref={inputRef}
      type="text"
      class="text-box"
      aria-label={label}
      placeholder={placeholder}
      spellcheck={false}
      value={value}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
      onKeyDown={(event) =>
        runKey(event, { Escape: () => (value ? onInput('') : event.currentTarget.blur()), ...keys })
      }
    />
  );
}

export function Note({ icon = 'info', children }: { icon?: string; children: ComponentChildren }): JSX.Element {
  return (
    <p class="note">
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  );
}

/** A progress bar along the top of its parent. It appears after a delay, so fast responses do not flash it. */
export function Progress({ label, fraction }: { label: string; fraction?: number }): JSX.Element {
  const percent = fraction === undefined ? undefined : Math.round(fraction * 100);
  return (
    <div class="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
      {percent === undefined ? <div class="indeterminate" /> : <div style={{ width: `${percent}%` }} />}
    </div>
  );
}

/** The error or progress indicator of a failed or pending query. */
export function QueryStatus({
  query,
}: {
  query: { error: { value?: string }; pending: { value: boolean } };
}): JSX.Element {
  return (
    <>
      {query.pending.value && <Progress label="Working" />}
      {query.error.value && <Note icon="error">This could not be worked out: {query.error.value}</Note>}
    </>
  );
}
