extends Node
## Binds keys and controller buttons, and knows which device the player last used.

signal device_changed

enum Device { MOUSE, KEYS, PAD }

## Each action's key, its controller button, and that button's name.
const BINDINGS: Dictionary[StringName, Array] = {
	&"ui_accept": [KEY_ENTER, JOY_BUTTON_A, "A"],
	&"ui_cancel": [KEY_ESCAPE, JOY_BUTTON_B, "B"],
	&"menu": [KEY_ESCAPE, JOY_BUTTON_START, "Start"],
	&"deck": [KEY_D, JOY_BUTTON_BACK, "Back"],
	&"proceed": [KEY_E, JOY_BUTTON_Y, "Y"],
	&"undo": [KEY_Z, JOY_BUTTON_X, "X"],
	&"look": [KEY_F, JOY_BUTTON_RIGHT_STICK, "RS"],
	&"draw_pile": [KEY_A, JOY_BUTTON_LEFT_SHOULDER, "LB"],
	&"discard_pile": [KEY_S, JOY_BUTTON_RIGHT_SHOULDER, "RB"],
}

static var device: Device = Device.MOUSE


func _init() -> void:
	for action: StringName in BINDINGS:
		if not InputMap.has_action(action):
			InputMap.add_action(action)
		var key: InputEventKey = InputEventKey.new()
		key.keycode = BINDINGS[action][0]
		var button: InputEventJoypadButton = InputEventJoypadButton.new()
		button.button_index = BINDINGS[action][1]
		button.device = -1
		InputMap.action_add_event(action, key)
		InputMap.action_add_event(action, button)


func _input(event: InputEvent) -> void:
	var used: Device = device
	if event is InputEventMouse:
		used = Device.MOUSE
	elif event.is_pressed():
		used = Device.KEYS if event is InputEventKey else Device.PAD
	if used != device:
		device = used
		device_changed.emit()


## What to press for an action, on the present device.
static func hint(action: StringName) -> String:
	return BINDINGS[action][2] if device == Device.PAD else OS.get_keycode_string(BINDINGS[action][0]).left(3)


## Has the mouse move the focus to a control, as it does to the addon's views. Tooltips then follow the focus alone.
static func focus_on_hover(control: Control) -> void:
	control.mouse_entered.connect(
		func() -> void:
			if control.get_focus_mode_with_override() != Control.FOCUS_NONE:
				control.grab_focus()
	)
	control.mouse_exited.connect(
		func() -> void:
			if control.has_focus():
				control.release_focus()
	)
