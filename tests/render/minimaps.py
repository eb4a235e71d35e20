def map_image(minimap, camera, simulation):
    survey = minimap.survey(camera)
    while not (surveyed := survey.proceed(simulation)):
        pass
    return minimap.image(camera, surveyed)
