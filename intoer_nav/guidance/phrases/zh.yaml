# Mandarin. The keys and {slots} are those of en.yaml.
voice: cmn-latn-pinyin
between_sentences: ""
sentence: "{words}。"
unnamed: "地点{number}"

distance:
  metre: "1米"
  metres: "{number}米"
  kilometres: "{number}公里"
  feet: "{number}英尺"
  miles: "{number}英里"
  about: "大约{distance}"

side:
  left: "左"
  right: "右"

turn:
  left: "左转"
  right: "右转"
  slight left: "稍向左转"
  slight right: "稍向右转"
  sharp left: "向左后方转"
  sharp right: "向右后方转"
  around: "向后转"
  clock: "转向{hour}点钟方向"

hazard:
  steps: "台阶"
  kerb: "路沿"
  crossing: "人行横道"
  platform: "站台"
  lift: "电梯"

hazard_was_ahead:
  steps: "刚才前方有台阶。"
  kerb: "刚才前方有路沿。"
  crossing: "刚才前方有人行横道。"
  platform: "刚才前方有站台。"
  lift: "刚才前方有电梯。"

mark:
  at_landmark: "{place}处，{what}"
  both: "{first}，{second}"
  end: "路线终点"
  in_distance: "前方{distance}，{what}。"
  soon: "前方不远，{what}。"
  just_passed: "刚经过{place}。"
  passed: "已经过{place}。"
  hazard_ahead: "前方有{hazard}。"
  hazard_here: "注意，{hazard}。"
  hazard_passed: "已经过{hazard}。"
  arrived: "已到达。"
  arrived_at_end: "已到达。路线{route}结束。"
  way_back: "已录有返程路线。"

hedged:
  hazard_ahead: "前方可能有{hazard}。"
  hazard_near: "注意，{hazard}可能就在附近。"
  turn_here: "可能该在这里{turn}。"
  turn_near: "可能快到{turn}的地方了。"
  missed_turn: "您可能已走过转弯处。"
  arrived: "您可能已到达{what}。"
  wrong_way: "您似乎走反了。"
  off_route: "路线似乎在您的{side}侧。"

steer:
  bear: "向{side}靠。"
  back: "已回到路线上。"
  straighten: "已回到路线上。向{side}回正。"
  reassure: "在路线上。"

position:
  located: "在路线{route}上。"
  found: "已找回位置。"
  lost: "位置丢失。"
  uncertain: "位置不确定。"
  unrecognised: "我认不出这个地方。"
  last_confirmed: "最后确认的位置：{where}。"
  was_at_hazard: "刚才您在{hazard}处。"
  at: "在{place}"
  after: "已过{place}"
  before: "未到{place}"
  on: "在路线{route}上"
  looks_like: "这里像是路线{route}，但不确定。"
  looks_like_two: "这里像是路线{route}或路线{rival}。请选择一条路线。"
  only_route: "目前只选择了路线{route}。"
  how_to_be_found: "请在安全处停下，慢慢转身。"

answer:
  next: "接下来，{what}。"
  next_in: "接下来，前方{distance}，{what}。"
  then: "然后，{what}。"
  then_in: "再走{distance}，{what}。"
  more: "另有{number}处。"
  to_go: "还剩{distance}。"
  preview_from_start: "路线{route}，从起点开始。"
  preview_from_here: "路线{route}，从这里开始。"
  earlier: "之前说的是：{words}"
  nothing_to_repeat: "没有可重复的内容。"
  muted: "已静音。危险和故障仍会播报。"
  unmuted: "语音已开启。"
  no_routes: "没有加载路线。"
  no_such_route: "该路线未加载。"
  choose_route_first: "请先选择路线。"
  route_chosen: "已选择路线{route}。"
  any_route: "不限路线。"
  no_such_place: "这条路线上没有该地点。"
  destination: "目的地：{place}。"
  destination_behind: "{place}在您身后。"
  going_back: "沿路线{route}返回。"
  no_way_back: "这条路线没有加载返程路线。"

fault:
  no_camera: "没有摄像头。导航已停止。"
  covered_lens: "摄像头看不到画面。镜头可能被遮挡。"
  darkness: "光线太暗，无法识别。"
  frozen_picture: "摄像头画面卡住。导航已停止。"
  low_battery: "电量低。"
  disk_full: "存储已满，无法继续保存。"
  damaged_route: "路线{subject}已损坏，未加载。"
  stalled: "导航已停止工作。"

recovered:
  no_camera: "摄像头已连接。"
  covered_lens: "摄像头遮挡已解除。"
  darkness: "光线已恢复。"
  frozen_picture: "摄像头画面已恢复。"
  low_battery: "电量已恢复。"
  disk_full: "存储空间已恢复。"
  damaged_route: "路线{subject}已加载。"
  stalled: "导航已恢复工作。"

device:
