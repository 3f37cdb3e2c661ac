// steps: promote-all ir
// Each member is a value of its own, and gets a result or a parameter only where it can have two values.
struct State { count: i32, limit: i32, point: vec2f }

fn run(n: i32) -> State {
  var state = State(0, n, vec2f());
  while state.count < state.limit {
    state.count++;
    if state.count == 3 {
      state.point.y = 1;
    }
  }
  return state;
}
