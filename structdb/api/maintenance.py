from structdb.api.base import Base


class Maintenance(Base):
    pass
