// Functions that differ only in numbers become one, but not where a number picks a member or a case.
@group(0) @binding(0) var<storage, read_write> io: array<i32, 64>;

struct Pair { leftSide: i32, rightSide: i32 }

fn stirThree(seedValue: i32) -> i32 { io[30] += seedValue * 3 + io[31] / 3; return io[30] % 11 + io[32] * seedValue; }
fn stirSeven(seedValue: i32) -> i32 { io[30] += seedValue * 7 + io[31] / 7; return io[30] % 13 + io[32] * seedValue; }
fn stirMixed(seedValue: i32) -> i32 { io[30] += seedValue * 3 + io[31] / 7; return io[30] % 11 + io[32] * seedValue; }
fn takeLeft(bothSides: Pair) -> i32 { io[33] = io[33] * 3 + io[34] * io[35]; return bothSides.leftSide * io[33]; }
fn takeRight(bothSides: Pair) -> i32 { io[33] = io[33] * 3 + io[34] * io[35]; return bothSides.rightSide * io[33]; }
fn onOne(selector: i32) { switch selector { case 1 { io[36] *= io[37] + io[38]; } default { io[37] += io[36] * 9; } } }
fn onTwo(selector: i32) { switch selector { case 2 { io[36] *= io[37] + io[38]; } default { io[37] += io[36] * 9; } } }

@compute @workgroup_size(1)
fn main() {
  io[10] = stirThree(io[0]) + stirThree(io[1]);
  io[11] = stirSeven(io[2]) - stirSeven(io[3]);
  io[12] = stirMixed(io[4]) * stirMixed(io[5]);
  io[13] = takeLeft(Pair(io[0], io[1])) + takeLeft(Pair(io[2], io[3]));
  io[14] = takeRight(Pair(io[0], io[1])) + takeRight(Pair(io[2], io[3]));
  onOne(io[0]);
  onOne(io[1]);
  onTwo(io[0]);
  onTwo(io[1]);
}
