import { expect, test } from 'vitest';
import { createFileSystem } from './fileSystem';

const ORDERS = 'ws/orders/src/main/java/com/shop/Orders.java';
const PRICES = 'ws/app/src/main/kotlin/pricing/prices.kt';
const PROJECT = {
  [ORDERS]: 'package com.shop;\npublic class Orders {\n  class Line {}\n}\nclass Ledger {}\n// class Gone {}\n',
  'ws/orders/target/classes/com/shop/Orders.java': 'package com.shop;\npublic class Orders {}\n',
  'ws/legacy/src/main/java/com/old/Orders.java': '/* package com.shop; */\npackage com.old;\nclass Orders {}\n',
  [PRICES]: 'package com.shop.pricing\n\nfun total() = 1\nenum class Currency { EUR }\n',
  'ws/app/src/main/kotlin/pricing/Text.kt': '@file:JvmName("Texts")\npackage com.shop.pricing\nfun pad() = 1\n',
  'ws/GcWorkload.java': 'public class GcWorkload {}\nclass Helper {}\n',
};

test.each([
  ['a method', 'com.shop.Orders.place', 'com/shop/Orders.java', ORDERS],
  ['an inner class', 'com.shop.Orders$Line.<init>', 'com/shop/Orders.java', ORDERS],
  ['a lambda', 'com.shop.Orders.lambda$place$0', 'com/shop/Orders.java', ORDERS],
  ['a second top-level class', 'com.shop.Ledger.add', 'com/shop/Ledger.java', ORDERS],
  ['a Kotlin file class', 'com.shop.pricing.PricesKt.total', 'com/shop/pricing/PricesKt.java', PRICES],
  ['a Kotlin file class, as Android names it', 'com.shop.pricing.PricesKt.total', 'com/shop/pricing/prices.kt', PRICES],
  [
    'a Kotlin class in a file of another name',
    'com.shop.pricing.Currency.of',
    'com/shop/pricing/Currency.java',
    PRICES,
  ],
  [
    'a renamed Kotlin file class',
    'com.shop.pricing.Texts.pad',
    'com/shop/pricing/Texts.java',
    'ws/app/src/main/kotlin/pricing/Text.kt',
  ],
  ['the default package', 'GcWorkload.main', 'GcWorkload.java', 'ws/GcWorkload.java'],
  ['a second class in the default package', 'Helper.run', 'Helper.java', 'ws/GcWorkload.java'],
  ['a class that is only in a comment', 'com.shop.Gone.run', 'com/shop/Gone.java', []],
  ['a nested class taken for a top-level one', 'com.shop.Line.run', 'com/shop/Line.java', []],
  ["a library's class of the same name", 'org.lib.Orders.place', 'org/lib/Orders.java', []],
])('%s', async (_, name, file, expected) => {
  expect(await createFileSystem(PROJECT).find(name, file)).toEqual(expected);
});

test('a class in two modules leaves the choice to the user', async () => {
  const duplicate = 'ws/v2/src/main/java/com/shop/Orders.java';
  const { find } = createFileSystem({ ...PROJECT, [duplicate]: PROJECT[ORDERS] });
  expect(await find('com.shop.Orders.place', 'com/shop/Orders.java')).toEqual([ORDERS, duplicate]);
});

test.each(['downloads/Report.java', 'downloads/src/main/java/com/tools/Report.java'])(
  'a recording outside the workspace finds %s',
  async (path) => {
    const { find } = createFileSystem({ ...PROJECT, [path]: 'package com.tools;\nclass Report {}\n' });
    expect(await find('com.tools.Report.main', 'com/tools/Report.java')).toBe(path);
  },
);
