extends "res://tests/support/case.gd"

const ADDON = "res://addons/cardwright"


func test_every_class_has_an_icon():
	var manifest = ConfigFile.new()
	manifest.load(ADDON + "/cardwright.gdextension")
	var classes = our_classes()
	assert_contains(classes, "CombatSession")
	for name in classes:
		var icon = ADDON.path_join(manifest.get_value("icons", name, ""))
		assert_true(ResourceLoader.exists(icon, "Texture2D"), "name an icon for %s in cardwright.gdextension" % name)
