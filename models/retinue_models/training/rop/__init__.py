"""Training for retinopathy of prematurity: landmarks, the stage detector, and adapting between cameras."""
