// A struct of one member gives way to it only where sizes and strides stay, and a copy moves unread members too.
// options: { "buffers": [[0, 1], [0, 2], [0, 3], [0, 4]] }
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

struct Padded { onlyVector: vec3i }
struct Wrapped { onlyList: array<Padded> }
struct Aligned { @align(16) onlyNumber: i32 }
struct Outer { firstNumber: i32, innerPart: Aligned, lastNumber: i32 }
struct Copied { neverNamed: i32, isNamed: i32 }
struct Tail { unreadHead: vec4i, tailItems: array<i32> }
struct Boxed { boxedValue: i32 }
@group(0) @binding(1) var<storage, read_write> wrappedList: Wrapped;
@group(0) @binding(2) var<uniform> outerBlock: Outer;
@group(0) @binding(3) var<storage, read_write> copiedList: array<Copied, 8>;
@group(0) @binding(4) var<storage> withTail: Tail;
var<private> boxedList = array(Boxed(7), Boxed(9));

@compute @workgroup_size(1)
fn main() {
  wrappedList.onlyList[2].onlyVector = vec3(-1, -2, -3);
  io[0] = i32(arrayLength(&wrappedList.onlyList)) + 100 * i32(arrayLength(&withTail.tailItems));
  io[1] = outerBlock.innerPart.onlyNumber * 100 + outerBlock.lastNumber;
  copiedList[io[4]] = copiedList[1];
  boxedList[io[3] & 1] = Boxed(copiedList[5].isNamed);
  io[2] = boxedList[0].boxedValue * 100 + boxedList[io[6] & 1].boxedValue + withTail.tailItems[1];
}
