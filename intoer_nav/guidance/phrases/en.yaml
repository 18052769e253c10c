# To add a language, copy this file under the language's code and translate the values.
# Keep each {slot}. Put the key word first, and never say that a way is clear or safe.
voice: en-gb  # an espeak-ng voice
between_sentences: " "
sentence: "{words}."
unnamed: "place {number}"

distance:
  metre: "1 metre"
  metres: "{number} metres"
  kilometres: "{number} kilometres"
  feet: "{number} feet"
  miles: "{number} miles"
  about: "about {distance}"

side:
  left: "left"
  right: "right"

turn:
  left: "turn left"
  right: "turn right"
  slight left: "turn slightly left"
  slight right: "turn slightly right"
  sharp left: "turn sharply left"
  sharp right: "turn sharply right"
  around: "turn around"
  clock: "turn to {hour} o'clock"

hazard:
  steps: "steps"
  kerb: "kerb"
  crossing: "crossing"
  platform: "platform"
  lift: "lift"

hazard_was_ahead:
  steps: "Steps were ahead."
  kerb: "A kerb was ahead."
  crossing: "A crossing was ahead."
  platform: "A platform was ahead."
  lift: "A lift was ahead."

mark:
  at_landmark: "{what} at {place}"
  both: "{first}, and {second}"
  end: "the end of the route"
  in_distance: "In {distance}, {what}."
  soon: "Coming up, {what}."
  just_passed: "Just passed {place}."
  passed: "You have passed {place}."
  hazard_ahead: "{hazard} ahead."
  hazard_here: "Caution, {hazard}."
  hazard_passed: "Past the {hazard}."
  arrived: "Arrived."
  arrived_at_end: "Arrived. End of route {route}."
  way_back: "A way back is recorded."

hedged:
  hazard_ahead: "{hazard} may be ahead."
  hazard_near: "Caution, {hazard} may be close."
  turn_here: "This may be the place to {turn}."
  turn_near: "You may be near the place to {turn}."
  missed_turn: "You may have passed the turn."
  arrived: "You may have reached {what}."
  wrong_way: "You seem to have turned around."
  off_route: "The route seems to be on your {side}."

steer:
  bear: "Bear {side}."
  back: "Back on the path."
  straighten: "Back on the path. Straighten {side}."
  reassure: "On route."

position:
  located: "On route {route}."
  found: "Position found."
  lost: "Position lost."
  uncertain: "Position uncertain."
  unrecognised: "I don't recognise this place."
  last_confirmed: "Last confirmed {where}."
  was_at_hazard: "You were at the {hazard}."
  at: "at {place}"
  after: "after {place}"
  before: "before {place}"
  on: "on route {route}"
  looks_like: "This looks like route {route}, but I'm not sure."
  looks_like_two: "This looks like route {route} or route {rival}. Choose a route to settle it."
  only_route: "Only route {route} is chosen."
  how_to_be_found: "Stop somewhere safe, and turn slowly."

answer:
  next: "Next, {what}."
  next_in: "Next, in {distance}, {what}."
  then: "Then {what}."
  then_in: "After {distance}, {what}."
  more: "And {number} more."
  to_go: "{distance} to go."
  preview_from_start: "Route {route}, from the start."
  preview_from_here: "Route {route}, from here."
  earlier: "Earlier I said: {words}"
  nothing_to_repeat: "Nothing to repeat."
  muted: "Muted. Hazards and faults are still spoken."
  unmuted: "Speech on."
  no_routes: "No route is loaded."
  no_such_route: "That route is not loaded."
  choose_route_first: "Choose a route first."
  route_chosen: "Route {route} chosen."
  any_route: "Any route."
  no_such_place: "That place is not on this route."
  destination: "Destination: {place}."
  destination_behind: "{place} is behind you."
  going_back: "Going back by route {route}."
  no_way_back: "No way back is loaded for this route."

fault:
  no_camera: "No camera. Guidance has stopped."
  covered_lens: "Camera sees nothing. The lens may be covered."
  darkness: "Too dark to see."
  frozen_picture: "Camera picture frozen. Guidance has stopped."
  low_battery: "Battery low."
  disk_full: "Storage full. Nothing more can be saved."
  damaged_route: "Route {subject} is damaged and was not loaded."
  stalled: "Guidance has stopped working."

recovered:
  no_camera: "Camera connected."
  covered_lens: "Camera sees again."
  darkness: "Enough light again."
  frozen_picture: "Camera picture moving again."
  low_battery: "Battery no longer low."
  disk_full: "Storage has room again."
  damaged_route: "Route {subject} is loaded."
  stalled: "Guidance is working again."

device:
