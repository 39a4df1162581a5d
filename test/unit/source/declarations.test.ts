import { expect, test } from 'vitest';
import { Declarations } from '../../../src/source/declarations';

const GO = `package main

func (s *Server[T]) Run(
	a int,
) struct{} {
retry:
	text := \`
}
func Fake() {\` + tail
	go func() { work() }()
}

func (c Client) Run() { work() }

var hook = func() { work() }
`;

const JAVA = `class Orders {
  @Override
  public List<Line> place(int a)
      throws IOException
  {
    lines.forEach(line -> check(line));
  }
  void check(Line line) {
    return place(1);
  }
}`;

const KOTLIN = `fun <T> List<T>.total(): Int =
    sumOf { 1 }

fun other() {
    val x = total()
}`;

test.each(
  [
    [GO, 'main.go', 'main.(*Server[...]).Run', ['3-11']],
    [GO, 'main.go', 'main.(*Server[go.shape.*example.com/a.B]).Run.func1', ['3-11']],
    [GO.replaceAll('\n', '\r\n'), 'main.go', 'main.Client.Run-range1', ['13-13']],
    [GO, 'main.go', 'main.Fake', []],
    [GO, 'main.go', 'main.init.func1', undefined],
    [JAVA, 'Orders.java', 'Orders.place', ['3-7']],
    [JAVA, 'Orders.java', 'Orders.lambda$place$0', ['3-7']],
    [JAVA, 'Orders.java', 'Orders.check', ['8-10']],
    [JAVA, 'Orders.java', 'Orders.<init>', undefined],
    [KOTLIN, 'AKt.java', 'AKt.total$default', ['1-2']],
  ].map(([text, file, name, lines]) => ({ text, file, name, lines })),
)('$name is declared in $lines', ({ text, file, name, lines }) => {
  const spans = new Declarations(text).findSpans({ function: name, file, line: 1 });
  expect(spans?.map(({ first, last }) => `${first}-${last}`)).toEqual(lines);
});

test('a line outside its function, or past the end, shows that the file has changed', () => {
  const canContainFrame = (name, line) =>
    new Declarations(GO).canContainFrame({ function: name, file: 'main.go', line });
  expect([10, 13].map((line) => canContainFrame('main.(*Server[...]).Run', line))).toEqual([true, false]);
  expect([15, 99].map((line) => canContainFrame('main.init.func1', line))).toEqual([true, false]);
});
