extends "res://tests/support/case.gd"

const ADDON = "res://addons/cardwright"


func test_every_class_has_an_icon():
	var manifest = ConfigFile.new()
	manifest.load(ADDON + "/cardwright.gdextension")
	var is_ours = func(name): return ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
	var classes = Array(ClassDB.get_class_list()).filter(is_ours)
	assert_contains(classes, "CombatSession")
	for name in classes:
		var icon = ADDON.path_join(manifest.get_value("icons", name, ""))
		assert_true(ResourceLoader.exists(icon, "Texture2D"), "name an icon for %s in cardwright.gdextension" % name)
