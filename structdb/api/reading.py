from structdb.api.base import Base


class Reading(Base):
    pass
